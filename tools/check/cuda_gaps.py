"""Tells a compiler's error that is the program's from one that is a gap in the emulator."""

import difflib
import re

from tools.check.findings import Finding
from tools.check.job import Job

# By the start of a header's name.
HEADERS = {
    "cublas": "the library cuBLAS",
    "cufft": "the library cuFFT",
    "curand": "cuRAND's host interface",
    "cusparse": "the library cuSPARSE",
    "cusolver": "the library cuSOLVER",
    "cudnn": "the library cuDNN",
    "nccl": "the library NCCL",
    "npp": "the library NPP",
    "nvml": "the library NVML",
    "nvrtc": "run-time compilation",
    "cub/": "the library CUB",
    "cutlass/": "the library CUTLASS",
    "cuda/": "the library libcu++",
    "thrust/system/cuda": "Thrust's CUDA backend",
    "mma.h": "tensor cores",
    "cuda_fp": "reduced precision",
    "cuda_bf": "reduced precision",
    "cuComplex": "the header cuComplex.h",
    "cooperative_groups/": "this part of cooperative groups",
    "cuda_": "this part of the CUDA Toolkit",
}
# By a name that the compiler does not know.
NAMES = {
    r"cudaGraph.*|cudaStream(Begin|End)Capture|cudaStreamCaptureMode.*": "CUDA graphs",
    r"tex(ture|[123]D.*)|surf.*|cuda.*(Texture|Surface|Channel|Array).*": "textures",
    r"cudaLaunch.*": "a launch without <<< >>>",
    r"_?_?half2?|__nv_bfloat.*": "reduced precision",
    r"cu[A-Z].*|CU[a-z].*": "CUDA's driver interface",
    r"cuda[A-Z].*|__[a-z].*|nvtx.*|curand.*": "",
}
UNKNOWN = re.compile(
    r"""(?:(?:undeclared\ identifier|unknown\ type\ name|no\ template\ named)\ ['‘](\w+)['’]
         | ['‘](\w+)['’]\ (?:was\ not\ declared|does\ not\ name|has\ not\ been\ declared))
        (?:.*did\ you\ mean\ ['‘](\w+))?""",
    re.VERBOSE,
)
ASSEMBLY = re.compile(
    r"['‘]asm['’]|in asm|no such instruction|invalid instruction|(unknown|invalid) register"
)
MISSING = re.compile(r"(\S+): No such file|'(\S+)' file not found")


def is_slip(name: str, suggestion: str) -> bool:
    """A name that is one letter from one that we have is a slip of the fingers."""
    matcher = difflib.SequenceMatcher(None, name.lower(), suggestion.lower())
    alike = sum(block.size for block in matcher.get_matching_blocks())
    return bool(suggestion) and max(len(name), len(suggestion)) - alike <= 1


def gap_in(complaint: str) -> str:
    """What the program uses and the emulator lacks, if that is what this line complains of."""
    if missing := MISSING.search(complaint):
        header = missing[1] or missing[2]
        return next((what for start, what in HEADERS.items() if header.startswith(start)), "")
    if unknown := UNKNOWN.search(complaint):
        name = unknown[1] or unknown[2]
        if is_slip(name, unknown[3] or ""):
            return ""
        for pattern, what in NAMES.items():
            if re.fullmatch(pattern, name):
                return f"{what} ({name})" if what else name
    if ASSEMBLY.search(complaint):
        return "inline PTX"
    if member := re.search(r"cudaDeviceProp['’] has no member named ['‘](\w+)['’]$", complaint):
        return f"the device's property {member[1]}"
    said = re.search(
        r"not emulated: (.*)|['‘](\w+)['’] is not a member of .thrust::cuda", complaint
    )
    return (said[1] or "Thrust's CUDA backend") if said else ""


def explain(error: Finding, job: Job) -> Finding:
    """The first complaint decides, since the others may follow from it."""
    first = re.search(r"(?m)^(.*?:\d+)(?::\d+)?: (?:fatal )?[Ee]rror: (.*)", error.text)
    if not first:
        return error
    place, complaint = first.groups()
    if what := gap_in(complaint):
        return Finding("unsupported", f"{place}: this uses {what}, and so needs a real GPU.")
    if MISSING.search(complaint) and "thrust/" in complaint and job.includes(r"thrust/.*"):
        advice = "apt install libthrust-dev"
        return Finding("unsupported", f"{place}: this needs Thrust's headers: {advice}.")
    return error
