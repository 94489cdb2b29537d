<#
.SYNOPSIS
Removes the capture node, its token and its key. It refuses while recordings wait to be sent.
#>
$ErrorActionPreference = 'Stop'

$root = Join-Path $env:LOCALAPPDATA 'Programs\Facemetry'
& (Join-Path $root 'Scripts\facemetry-capture.exe') forget
if ($LASTEXITCODE) { throw 'Nothing was removed.' }

$task = Get-ScheduledTask -TaskName 'Facemetry uploader' -ErrorAction SilentlyContinue
if ($task) {
    $task | Stop-ScheduledTask
    $task | Unregister-ScheduledTask -Confirm:$false
    Start-Sleep -Seconds 2  # Until its files are free.
}
$link = Join-Path ([Environment]::GetFolderPath('Desktop')) 'Facemetry.lnk'
Remove-Item $link -ErrorAction SilentlyContinue
Remove-Item $root -Recurse -Force
