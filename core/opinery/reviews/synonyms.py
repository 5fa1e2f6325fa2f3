"""Terms that a model counts as one resource."""

from opinery.base.errors import OpineryError
from opinery.model.folder import Model

SYNONYMS_FILE = "synonyms.txt"


def read_synonyms(model: Model) -> dict[str, str]:
    """Each other name, to the term that it counts as. A line reads `money: cash, buck`."""
    synonyms: dict[str, str] = {}
    for number, line in model.lines(SYNONYMS_FILE) if SYNONYMS_FILE in model.files else ():
        term, colon, others = line.partition(":")
        if not colon or not term.strip():
            raise OpineryError(f"line {number} of the model's {SYNONYMS_FILE} must read like `money: cash, buck`")
        synonyms |= {other.strip(): term.strip() for other in others.split(",") if other.strip()}
    return synonyms
