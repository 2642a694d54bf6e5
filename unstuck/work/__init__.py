"""What keeps a Celery worker at work, whatever was lost or fails around it."""
