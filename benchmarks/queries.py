"""Reading a large deployment, beside a small one."""

import os
from urllib.request import urlopen

from benchmarks.bench import OPINERY, percentile, seconds_for, timed, wait_for
from opinery_streams.downloads.process import Child
from opinery_streams.local.service import free_port


def reading(bench):
    sizes = 1000, bench.size(1_000_000)
    small, large = (_times(bench, size) for size in sizes)
    for name, span in large.items():
        yield (
            f"{name}, {sizes[1]:,} photos",
            f"{span * 1000:.1f} ms",
            f"1,000 photos: {small[name] * 1000:.1f} ms",
            f"{span / small[name]:.1f}x its time",
        )


def _times(bench, photos):
    with bench.deployment() as client:
        with bench.worker(client):
            client.publish("comments", (e | {"photo": f"p{n}"} for n, e in enumerate(bench.comments(photos))))
            client.wait()
        env, port, photo = client.settings.as_environment(), free_port(), client.top_photos(1)[0].photo

        def get():
            try:
                with urlopen(f"http://127.0.0.1:{port}/api/photos") as response:
                    return response.read()
            except OSError:
                return None

        with Child([*OPINERY, "serve", "--port", str(port)], os.environ | env, bench.folder / "serve.log"):
            wait_for(get)
            return {
                "`top photos`": percentile([timed([*OPINERY, "top", "photos"], env) for _ in range(5)], 50),
                "`show photo`": percentile([timed([*OPINERY, "show", "photo", photo], env) for _ in range(3)], 50),
                "`Client.top_photos`": seconds_for(client.top_photos, 200),
                "`Client.show_photo`": seconds_for(lambda: client.show_photo(photo), 20),
                "`GET /api/photos`": seconds_for(get, 200),
            }


PARTS = (reading,)
