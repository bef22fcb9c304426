apiVersion: 1
providers:
  - { name: Farside, type: file, options: { path: /etc/grafana/provisioning/dashboards } }
