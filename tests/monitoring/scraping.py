from prometheus_client.parser import text_string_to_metric_families

TOKEN = "a-token-for-the-metrics"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


class Scrape:
    """The metrics as Prometheus's own parser reads them."""

    def __init__(self, text):
        self.samples = [each for family in text_string_to_metric_families(text) for each in family.samples]

    def __call__(self, name, **labels):
        """The sum of the series that have these labels, or None if there is none."""
        values = [
            sample.value
            for sample in self.samples
            if sample.name == f"unstuck_{name}" and labels.items() <= sample.labels.items()
        ]
        return sum(values) if values else None
