FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore UNSTUCK_HOME=/var/lib/unstuck

COPY requirements.txt /src/
RUN pip install --requirement /src/requirements.txt
COPY . /src/
RUN pip install --no-deps /src && useradd --system --create-home --home-dir "$UNSTUCK_HOME" unstuck
# For backups, pg_dump must be as new as the server in docker-compose.yml, and Debian's is older.
RUN python -m unstuck.stack.programs /opt/postgresql "postgresql 18.*"
ENV PATH="$PATH:/opt/postgresql/bin"

USER unstuck
WORKDIR /var/lib/unstuck
VOLUME /var/lib/unstuck
EXPOSE 8000
CMD ["unstuck", "web", "--host", "0.0.0.0"]
