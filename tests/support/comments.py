"""Small comments, and a mapped topic to carry them."""

MAPPING = """
[[source]]
topic = "{topic}"
kind = "comments"
fields = {{ id = "id", photo = "photo", text = "text" }}
"""


def comment(id_, photo=None):
    return {"id": id_, "photo": photo or f"of-{id_}", "text": "A great shot"}
