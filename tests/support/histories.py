"""Event histories that are as untidy as real ones."""

from tests.support.command import sample


def untidy(kind, rng, size=600, ids=200):
    """Shuffled, repeated, edited, moved and deleted events. Few authors and photos, so that they collide."""
    originals, events = sample(kind), []
    for _ in range(size):
        id_, luck = f"{kind[0]}{rng.randrange(ids)}", rng.random()
        if luck < 0.12:
            events.append({"id": id_, "deleted": True})
        elif luck < 0.2 and events:
            events.append(rng.choice(events))
        elif luck < 0.23 and kind == "comments":
            events.append({rng.choice(["hide_photo", "show_photo"]): f"p{rng.randrange(12)}"})
        else:
            event = rng.choice(originals) | {"id": id_}
            if kind == "comments":
                event |= {"photo": f"p{rng.randrange(12)}", "author": f"a{rng.randrange(6)}", "owner": "a0"}
            else:
                event["rating"] = 1 + len(event["text"]) % 5
            optional = "author", "region", "time", "product"
            events.append({k: v for k, v in event.items() if k not in optional or rng.random() < 0.8})
    return events
