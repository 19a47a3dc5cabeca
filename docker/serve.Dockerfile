# `source` is a checkout of Hexlake, which compose.yaml names.
FROM python:3.12-slim

RUN --mount=type=bind,from=source,target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --create-home hexlake

USER hexlake
WORKDIR /home/hexlake
ENTRYPOINT ["hexlake", "serve", "--host", "0.0.0.0"]
