"""Recognises the lines of a terminal session: commands, and what programs print."""

import re

_LOG_LINES = (
    # Loggers: "INFO:", "[10:00:00]", "[ 42%]", "[node:123]", "llama_model_load: ..."
    r"(?:DEBUG|INFO|WARNING|WARN|ERROR|CRITICAL|FATAL)\b[: \[]",
    r"\[(?:\d{1,3}[:/]\d|[ \d]{3}%\]|rank(?![a-z])|\w{1,40}:\d{1,8}[\]:]|end of output)",
    r"\[[IWEF] (?:\d|[^\]]{0,300}:\d)",  # "[I 10:00:00 App]", "[W socket.cpp:12]"
    r"[a-z]++(?>(?:_[a-z\d]++)+): +\S|(?:wandb|srun|slurmstepd|main): ",
    r"[\w.-]{1,80}+:\d++:\d++ \[\d++\] |[\d.:]{9,21} - \"[A-Z]+ /",  # NCCL, and a web server
    # Training
    r"[^%]{0,200}+(?<=\d)%\||\d++/(?:\d++|Unknown) +(?:\[[=>.]|━|- \d)",
    r"Epoch:? \[?\d++(?:/\d|:|\]|,)|Train on \d+ samples|Using \w+ backend\.$",
    r"_{20,}+$|={20,}+$|Layer \(type\) |(?:Total|Trainable|Non-trainable) params: ",
    r"(?:tensor|array|torch\.Size|tf\.Tensor)\(\[?[\[\d-]",
    # Graphs: "%5 : Float(2) = aten::add(%3, %4)", "ROOT %a = f32[] add(...)", "b:f32[3] = sin a"
    r"(?:ROOT )?%[\w.-]++(?::\d++)?(?>(?:, %[\w.]++)*) (?:: \S|= \S)|graph ?\((?:%|\):)|return \(?%\w",
    r"block\d++\(.{0,200}\):$|-> \(%\w|HloModule \w",
    r"\{ lambda .{0,200}; |[a-z]{1,3}:[a-z]++\d++\[[\d,]*+\] = ",
    r"[ |]*+[A-Za-z][^\[]{0,200}+\[(?:id |@)[A-Z]++\]",  # Theano's
    # Printed models and tensors: "(fc): Linear(in_features=4)", "Conv2d-1   [-1, 8, 26, 26]   80"
    r"\(\w++\): (?:\d++ x )?[A-Z]\w*+\(|[\w-]++ \(\w++\)? ++[(\[]++None,|\w++-\d++ {2,}+\[-1, ",
    r"<?(?:tf\.Tensor|tf\.Variable|KerasTensor)[: ].{0,200}shape=\(|Tensor\(\"[\w/]++:\d",
    # gdb: "0x00007f12 in run () from /lib/a.so", "[New Thread 0x7f12 (LWP 7)]"
    r"0x[\da-f]{8,16} in \S|\[(?:New|Switching to) Thread |\[Thread 0x",
    # Warnings and compilers: "a.py:12: UserWarning: ...", "a.cu:12:3: error: ..."
    r"(?:[A-Z]:)?[^:]{1,300}+:\d++(?::\d++)?: (?:\w*Warning|warning|note|(?:fatal )?error|recipe|undefined)",
    r"warnings\.warn\(|g?make(?:\[\d+\])?: |-- [A-Z][a-z]+ \S|In file included from ",
    r"\(Triggered internally at |\(function \w+\)$",
    r"(?:collect2|dpkg|ninja|nvcc|clang|note): ",
    # pip and apt
    r"(?:Collecting|Downloading|Using cached|Unpacking|Setting up|Preparing to unpack) \S++(?: \(|$| \.\.\.)",
    r"Requirement already satisfied|Successfully (?:installed|built) |Installing collected|Building wheel",
    r"(?:Get|Hit|Ign|Err):\d+ |Reading (?:package lists|state information)|Building dependency|[EWN]: [A-Z]",
    # Processes
    r"Process (?:finished with exit code|\w+-\d+(?::\d+)?:$)|Exception (?:in thread |ignored )",
    r"(?:Segmentation fault|Aborted|Killed|Bus error)(?: \(core dumped\))?$",
    r"terminate called |Killing subprocess",
    # pytest
    r"={3,}+ .{1,200} ={3,}+$|(?:FAILED|PASSED) \S+::|\d+ (?:failed|passed)\b.{0,200} in [\d.]+s",
    r"platform \w+ -- Python|rootdir: |collected \d+ item|.{1,200} \[ *\d+%\]$",
)
_LOG = re.compile(rf"\s*+(?:{'|'.join(_LOG_LINES)})")
_WARNING = re.compile(r"[Ww]arning\b|WARNING|(?<![\w-])W(?:\d{3,8} | \S+:\d+\])")

_PROMPTS = (
    r"\$ \S|In \[\d+\]: |\(gdb\) |➜ ",
    r"\[?(?:[\w.-]{1,40}@[\w.-]{1,60}[: ]|:[~/])[^$#%]{0,200}+[$#%](?: |$)",  # me@host:~/app$ ls
    r"(?:PS )?[A-Z]:\\[^>]{0,200}+>",  # C:\app>dir
)
_COMMANDS = (
    r"(?:pip3?|conda|mamba|apt|apt-get|yum|dnf|brew|uv) (?:-\S+ )?(?:(?:un)?install|create|activate|update) ",
    r"python[\d.]* +(?:-\w|\S{1,300}\.py)",
    r"(?:torchrun|deepspeed|mpirun|cmake|nvcc|g\+\+|gcc|hipcc|curl|wget|bazel \w+|make) +(?:-|\.\.|http)",
    r"docker (?:run|build|pull|exec) |git (?:clone|checkout) |export \w+=|accelerate launch |vllm serve ",
    r"\./[\w/.-]++(?: +-|$)|(?:cd|mkdir) \S++$|(?:source|bash) [\w~$-]*+[./]\S++$",
)
_PROMPT = re.compile(rf"\s*+(?:\([\w./-]{{1,60}}\) ?)?(?:{'|'.join(_PROMPTS)})")
_COMMAND = re.compile(rf"\s*+(?:[A-Z_]{{3,60}}=\S++ ){{0,8}}(?:sudo )?[!%]?(?:{'|'.join(_COMMANDS)})")


def is_log(text: str) -> bool:
    return bool(_LOG.match(text))


def is_warning(text: str) -> bool:
    return bool(_WARNING.search(text, 0, 400))


def is_command(text: str) -> bool:
    return bool(_PROMPT.match(text) or _COMMAND.match(text))
