"""A visitor with cookies, whose requests a load balancer may send to any web server."""

import re
import urllib.error
import urllib.request
from urllib.parse import urlencode


class Browser:
    def __init__(self):
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )

    def open(self, forum, path, data=None):
        try:
            with self._opener.open(forum.url + path, data, timeout=60) as reply:
                return reply.status, reply.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def submit(self, forum, path, *, to=None, **fields):
        """Gets the form from one web server, and sends it `to` another."""
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.open(forum, path)[1])[1]
        return self.open(to or forum, path, urlencode({"csrfmiddlewaretoken": token, **fields}).encode())
