# Opens Grafana to this machine alone: docker compose -f docker-compose.yml -f deploy/grafana.yml up -d
services:
  grafana:
    ports: ["127.0.0.1:3000:3000"]
