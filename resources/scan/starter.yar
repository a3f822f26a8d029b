// Starter rules: signs that are rarely innocent, and cheap to look for. They do not replace ClamAV.
//
// Whatever a rule matches must hold one of its cues, in any case, narrow or wide. A file with no cue of any rule is not
// given to YARA, which reads at a tenth of the speed. A cue has seven bytes at least.

rule Antivirus_test_file
{
    meta:
        description = "the EICAR test file"
        countersign_cue = "X5O!P%@AP["
    strings:
        // In two pieces, so that this file is not itself a match.
        $head = "X5O!P%@AP[4\\PZX54(P^)7CC)7}$"
        $tail = "EICAR-STANDARD-ANTIVIRUS-TEST-FILE!"
    condition:
        $head and $tail
}

rule Reverse_shell
{
    meta:
        description = "a shell that hands its input to another machine"
        countersign_cue = "/dev/tcp/"
        countersign_cue = "/dev/udp/"
        countersign_cue = "/bin/sh"
        countersign_cue = "/bin/bash"
    strings:
        $bash = /sh -i\s{0,4}>&\s{0,4}\/dev\/(tcp|udp)\//
        $netcat = /\b(nc|ncat|netcat) [^\n]{0,60}-e \/bin\/(ba)?sh/
        $connect = ".connect(("
        $redirect = "os.dup2("
        $shell = /\/bin\/(ba)?sh/
    condition:
        $bash or $netcat or ($connect and $redirect and $shell)
}

rule Disguised_PowerShell
{
    meta:
        description = "PowerShell that runs an encoded or downloaded command"
        countersign_cue = "powershell"
        countersign_cue = ".DownloadString("
    strings:
        $program = "powershell" nocase ascii wide
        $encoded = / -(enc|encodedcommand) [A-Za-z0-9+\/]{40}/ nocase ascii wide
        $fetch = ".DownloadString(" nocase ascii wide
        $run_long = "Invoke-Expression" nocase ascii wide
        $run_short = "IEX" fullword ascii wide
    condition:
        ($program and $encoded) or ($fetch and 1 of ($run_*))
}

rule Web_shell
{
    meta:
        description = "a page that runs what its visitor sends"
        countersign_cue = "($_GET["
        countersign_cue = "($_POST["
        countersign_cue = "($_REQUEST["
        countersign_cue = "($_COOKIE["
    strings:
        $php = /(eval|assert|system|passthru|shell_exec)\((base64_decode\()?\$_(GET|POST|REQUEST|COOKIE)\[/
    condition:
        $php
}

rule Macro_that_fetches_and_runs
{
    meta:
        description = "a macro that starts by itself, downloads a file and runs a program"
        countersign_cue = "URLDownloadToFile"
        countersign_cue = "XMLHTTP"
    strings:
        $start_word = "AutoOpen" nocase
        $start_sheet = "Auto_Open" nocase
        $start_document = "Document_Open" nocase
        $start_workbook = "Workbook_Open" nocase
        $fetch_file = "URLDownloadToFile" nocase
        $fetch_http = "XMLHTTP" nocase
        $run_script = "WScript.Shell" nocase
        $run_shell = "ShellExecute" nocase
    condition:
        1 of ($start_*) and 1 of ($fetch_*) and 1 of ($run_*)
}

rule Encoded_Windows_program
{
    meta:
        description = "a Windows program disguised as base64"
        countersign_cue = "cm9ncmFtIGNhbm5v"
        countersign_cue = "cHJvZ3JhbSBjYW5u"
        countersign_cue = "IHByb2dyYW0gY2Fu"
    strings:
        $stub = "This program cannot be run in DOS mode" base64
    condition:
        $stub
}

rule Link_to_diagnostic_tool
{
    meta:
        description = "a link that runs commands through Windows' diagnostic tool"
        countersign_cue = "ms-msdt:"
    strings:
        $scheme = "ms-msdt:" nocase
        $argument = "PCWDiagnostic" nocase
    condition:
        all of them
}
