"""Fails if one of koga's crates has a licence that the GPL, version 3, cannot take in."""

from __future__ import annotations

import json
import subprocess
import sys

# The last is for the list of root certificates, which is data.
COMPATIBLE = {
    *("0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "bzip2-1.0.6", "CC0-1.0"),
    *("GPL-3.0-or-later", "ISC", "MIT", "MIT-0", "Unicode-3.0", "Unlicense", "Zlib"),
    "CDLA-Permissive-2.0",
}


def is_compatible(expression: str) -> bool:
    """Of an SPDX expression, in which old crates write / for OR."""
    start = expression.rfind("(")
    if start >= 0:
        end = expression.index(")", start)
        inner = "MIT" if is_compatible(expression[start + 1 : end]) else "other"
        return is_compatible(expression[:start] + inner + expression[end + 1 :])
    choices = expression.replace("/", " OR ").replace(" WITH LLVM-exception", "").split(" OR ")
    return any(all(name.strip() in COMPATIBLE for name in own.split(" AND ")) for own in choices)


def main() -> None:
    command = ["cargo", "metadata", "--locked", "--format-version=1"]
    crates = json.loads(subprocess.check_output(command))["packages"]
    refused = [crate for crate in crates if not is_compatible(crate["license"] or "")]
    if refused:
        sys.exit("\n".join(f"{crate['name']}: {crate['license']}" for crate in refused))
    print(f"All {len(crates)} crates have a compatible licence.")


if __name__ == "__main__":
    main()
