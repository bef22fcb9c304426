global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # Docker's DNS gives one address for each container of a name, so --scale needs no change here.
  - job_name: farside
    dns_sd_configs:
      - { names: [gateway, match, league, rules], type: A, port: 9100, refresh_interval: 15s }
