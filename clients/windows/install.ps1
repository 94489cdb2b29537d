<#
.SYNOPSIS
Installs the capture node for the present user, connects it to a study, and starts its uploader.
.EXAMPLE
.\install.ps1 -Server facemetry.example.org:443 -Study clinic -Source kinect2 -Language nl
#>
param(
    [Parameter(Mandatory)] [string] $Server,
    [Parameter(Mandatory)] [string] $Study,
    [string] $Source = 'kinect2',
    [ValidateSet('en', 'nl')] [string] $Language = 'en',
    [string] $Ca,
    # The repository, or a wheel of it.
    [string] $Package
)
$ErrorActionPreference = 'Stop'

# PowerShell itself goes on when a program fails.
function Invoke-Program([string] $Program, [string[]] $Arguments) {
    & $Program @Arguments
    if ($LASTEXITCODE) { throw "$Program failed." }
}

if (-not $Package) { $Package = Join-Path $PSScriptRoot '..\..' }
$root = Join-Path $env:LOCALAPPDATA 'Programs\Facemetry'
$capture = Join-Path $root 'Scripts\facemetry-capture.exe'

Stop-ScheduledTask -TaskName 'Facemetry uploader' -ErrorAction SilentlyContinue
Invoke-Program 'py' @('-3', '-m', 'venv', $root)
$wanted = "$((Resolve-Path $Package).Path)[capture]"
Invoke-Program (Join-Path $root 'Scripts\python.exe') @('-m', 'pip', 'install', '--upgrade', $wanted)

$setup = @('setup', '--server', $Server, '--study', $Study, '--source', $Source, '--language', $Language)
if ($Ca) { $setup += @('--ca', $Ca) }
Invoke-Program $capture $setup

$link = Join-Path ([Environment]::GetFolderPath('Desktop')) 'Facemetry.lnk'
$shortcut = (New-Object -ComObject WScript.Shell).CreateShortcut($link)
$shortcut.TargetPath = $capture
$shortcut.Arguments = 'record'
$shortcut.WindowStyle = 7  # Its console, minimised.
$shortcut.Save()

& (Join-Path $PSScriptRoot 'start-uploader.ps1')
Write-Output "Installed. Now sit before the camera, and run: & '$capture' doctor"
