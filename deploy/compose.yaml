# POSTGRES_PASSWORD=… docker compose -f deploy/compose.yaml up
# The password goes into a URL, so keep it to letters and digits.
name: etcd-skew

x-app: &app
  build: ..
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://etcd_skew:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}@database/etcd_skew
    PUBLIC_URL: ${PUBLIC_URL:-}
  depends_on:
    database:
      condition: service_healthy

services:
  web:
    <<: *app
    command: [serve, --no-ingest]
    ports: ['3000:3000']
    healthcheck:
      test:
        [
          CMD,
          node,
          -e,
          "fetch('http://127.0.0.1:3000/readyz').then((r) => process.exit(r.ok ? 0 : 1))",
        ]
      start_period: 1m

  worker:
    <<: *app
    command: [worker]
    volumes: ['git-cache:/data']

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: etcd_skew
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: ['database:/var/lib/postgresql/data']
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, etcd_skew]
      interval: 5s

volumes:
  database:
  git-cache:
