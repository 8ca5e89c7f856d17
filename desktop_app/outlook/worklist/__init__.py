"""Every man in the store, by risk, change and what is overdue."""
