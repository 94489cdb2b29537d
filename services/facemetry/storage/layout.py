"""Where each artifact lies. All of an examination is in one folder, so that it is erased whole."""

LEDGER = "ledger"


def examination(examination_id: str) -> str:
    return f"examinations/{examination_id}"


def part(examination_id: str, sha256: str) -> str:
    return f"{examination(examination_id)}/parts/{sha256}"


def work(examination_id: str, operation_id: str) -> str:
    return f"{examination(examination_id)}/work/{operation_id}"


def results(examination_id: str, run_id: str) -> str:
    return f"{examination(examination_id)}/results/{run_id}"


def clip(examination_id: str, sha256: str) -> str:
    return f"{examination(examination_id)}/clips/{sha256}"


def evaluation(operation_id: str) -> str:
    return f"evaluations/{operation_id}"


def model(sha256: str) -> str:
    return f"models/{sha256}"
