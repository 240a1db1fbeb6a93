# docs/installing.md says how to make the two tokens, which go into .env beside this file.
name: upgate

x-upgate: &upgate
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 30s

services:
  server:
    <<: *upgate
    ports: ["127.0.0.1:8750:8750"]
    volumes: ["data:/var/lib/upgate", "./config:/etc/upgate:ro"]

  runner:
    <<: *upgate
    command: [runner, "--server=http://server:8750", --allow-http, --name=compose]
    environment:
      UPGATE_TOKEN: ${RUNNER_TOKEN-}
    volumes: ["cache:/var/cache/upgate", "./config:/etc/upgate:ro"]
    # upgate's own sandbox needs user namespaces and a /proc of its own, which these profiles forbid.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    depends_on: [server]

  prometheus:
    image: prom/prometheus:v2.53.0
    restart: unless-stopped
    secrets: [metrics_token]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../dashboards/alerts.yml:/etc/prometheus/alerts.yml:ro
      - series:/prometheus

  grafana:
    image: grafana/grafana:11.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./datasource.yml:/etc/grafana/provisioning/datasources/prometheus.yml:ro
      - ./dashboards.yml:/etc/grafana/provisioning/dashboards/upgate.yml:ro
      - ../dashboards/grafana.json:/etc/grafana/dashboards/upgate.json:ro
      - grafana:/var/lib/grafana

secrets:
  metrics_token:
    environment: METRICS_TOKEN

volumes:
  cache:
  data:
  grafana:
  series:
