"""Looks into HTML the way a reader would."""

from html.parser import HTMLParser


class Document(HTMLParser):
    """`text` is all the text, `raw` that of `pre` elements, and `elements` each tag with its attributes."""

    def __init__(self, html):
        super().__init__()
        self.text, self.raw, self.elements, self._depth_in_pre = "", "", [], 0
        self.feed(html if isinstance(html, str) else html.content.decode())
        self.close()

    @property
    def words(self):
        return " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self._depth_in_pre += tag == "pre"

    def handle_endtag(self, tag):
        self._depth_in_pre -= tag == "pre"

    def handle_data(self, data):
        if self.cdata_elem == "script":
            return
        self.text += data
        if self._depth_in_pre:
            self.raw += data
