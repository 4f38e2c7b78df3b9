import base64
import gzip
import re


def extract_page_text(path):
    """Return the HTML of the report at `path`, followed by its decompressed data, for substring searches."""
    page = path.read_text(encoding="utf-8")
    payloads = re.findall(r'<script type="application/gzip".*?>(.*?)</script>', page)
    return page + "".join(gzip.decompress(base64.b64decode(payload)).decode() for payload in payloads)
