# The server and the runner, for x86-64 and AArch64. Build it from the repository's root.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

# One stage, since a runner compiles workers and oneDNN with the tools that built upgate.
COPY . /src
RUN /src/run serve --help >/dev/null \
    && cmake --install /src/build --strip \
    && rm -rf /src /root/.cache /tmp/upgate.lock /var/lib/apt/lists/* \
    && useradd --uid 8750 --create-home upgate \
    && install -d -o upgate -m 700 /var/lib/upgate /var/cache/upgate

USER upgate
ENV XDG_DATA_HOME=/var/lib XDG_CACHE_HOME=/var/cache
# An upgate.toml is read from here.
WORKDIR /etc/upgate
EXPOSE 8750
ENTRYPOINT ["upgate"]
CMD ["serve", "--listen=0.0.0.0:8750", "--no-runner"]
