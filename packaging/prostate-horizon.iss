; The Windows installer, for Inno Setup 6. installers.py defines Version, Folder and Icon.

[Setup]
AppId=prostate-horizon
AppName=Prostate Horizon
AppVersion={#Version}
DefaultDirName={autopf}\Prostate Horizon
DisableProgramGroupPage=yes
; Clinic accounts are seldom administrators. /ALLUSERS installs for everyone.
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\Prostate Horizon.exe
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An earlier version's libraries and models must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Folder}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Prostate Horizon"; Filename: "{app}\Prostate Horizon.exe"
