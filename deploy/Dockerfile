# One image for every service and both Redis, so that a backup always has a Redis as new as the store's.
FROM python:3.11-slim-trixie

RUN apt-get update \
    && apt-get install -y --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home farside \
    && install -d -o farside -m 700 /data

COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY services /src/services
# Packages of outside games, as folders or wheels.
COPY deploy/games /src/games
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src \
    && find /src/games -mindepth 1 -maxdepth 1 \( -type d -o -name '*.whl' \) \
        -exec pip install --no-cache-dir --constraint /src/constraints.txt {} + \
    && rm -rf /src

USER 10001
ENV PYTHONUNBUFFERED=1
CMD ["farside", "--help"]
