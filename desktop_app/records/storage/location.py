"""Where the store is kept, and moving it."""

import shutil
from pathlib import Path

from desktop_app.records.files import replacing
from desktop_app.records.storage import backups
from desktop_app.records.storage.database import DamagedError, StoreError, claim, reporting
from desktop_app.records.storage.home import home
from desktop_app.records.storage.store import Store
from models.language import tr

_FILE = "patients.sqlite"


def store_path() -> Path:
    setting = home() / "location.txt"
    with reporting(setting):
        if not setting.exists():
            return home() / _FILE
        folder = Path(setting.read_text(encoding="utf-8").strip())
    # An empty store made in its place would look like lost records.
    if not ((folder / _FILE).exists() or backups.listed(folder / _FILE)):
        raise StoreError(
            tr("The records are kept in {}, but are not there. Is its disk connected?", folder)
        )
    return folder / _FILE


def sound_store(path: Path) -> Store:
    if backups.listed(path) and not (path.exists() and path.stat().st_size):
        raise DamagedError(tr("{} is missing or empty.", path))
    store = Store(path)
    try:
        store.listings()
        store.setting("date_order")
    except StoreError:
        store.close()
        raise
    return store


def move(store: Store, folder: Path) -> None:
    """With its backups. The old files go only once the new ones are in use."""
    old, new = store.path, folder / _FILE
    if old is None or new.exists() or backups.listed(new):
        raise StoreError(tr("{} holds patient records already. Choose another folder.", folder))
    lock, moved = claim(new), []
    with backups.in_use:
        originals = sorted(backups.folder_of(old).glob("*.sqlite"))
        try:
            with reporting(new):
                backups.folder_of(new).mkdir(mode=0o700, exist_ok=True)
                for file in originals:
                    moved.append(backups.folder_of(new) / file.name)
                    with replacing(moved[-1]) as scratch:
                        shutil.copyfile(file, scratch)
                moved.append(new)
                backups.copy(old, new)
                with replacing(home() / "location.txt") as scratch:
                    scratch.write_text(str(folder.resolve()), encoding="utf-8")
        except StoreError:
            lock.close()
            for file in moved:
                file.unlink(missing_ok=True)
            raise
        store.close()
        store.path, store.lock = new, lock
        store.open()
        with reporting(old):
            for file in (old, *originals):
                file.unlink()


def has_store() -> bool:
    return store_path().exists() or bool(backups.listed(store_path()))


def existing_store() -> Store:
    if not has_store():
        raise StoreError(tr("There are no stored records yet."))
    return sound_store(store_path())
