from typing import Unpack

import phylohac as ph
from phylohac.errors import note
from phylohac.options import RunOptions


def compile(**options: Unpack[RunOptions]) -> None:
    """Compile all that large jobs need, once, for a container image or a shared install.

    \b
    Example:
      phylohac compile --help
    """
    note("written", f"the compiled code is in {ph.compile(**options)}.", routine=True)
