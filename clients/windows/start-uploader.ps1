<#
.SYNOPSIS
Runs the uploader now, and whenever this user signs in. Its token is in this user's credential store.
#>
$ErrorActionPreference = 'Stop'

$python = Join-Path $env:LOCALAPPDATA 'Programs\Facemetry\Scripts\pythonw.exe'
$user = [Security.Principal.WindowsIdentity]::GetCurrent().Name
$settings = @{
    AllowStartIfOnBatteries    = $true
    DontStopIfGoingOnBatteries = $true
    ExecutionTimeLimit         = [TimeSpan]::Zero  # The default stops it after three days.
    MultipleInstances          = 'IgnoreNew'
}
$task = @{
    TaskName = 'Facemetry uploader'
    Action   = New-ScheduledTaskAction -Execute $python -Argument '-m facemetry_capture.uploader'
    Trigger  = @(
        New-ScheduledTaskTrigger -AtLogOn -User $user
        # This starts it again if it has died.
        New-ScheduledTaskTrigger -Once -At (Get-Date) -RepetitionInterval (New-TimeSpan -Minutes 5)
    )
    Settings = New-ScheduledTaskSettingsSet @settings
}
Register-ScheduledTask @task -Force | Start-ScheduledTask
