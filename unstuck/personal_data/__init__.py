"""What the forum holds about one person. It spans `forum`, `triage`, allauth and the sessions."""
