FROM node:22-bookworm-slim AS build
WORKDIR /src
COPY . .
# `prepare` builds the package; the second install leaves only what it needs to run.
RUN npm ci --ignore-scripts \
 && npm pack --pack-destination /tmp \
 && mkdir /app \
 && tar -xzf /tmp/etcd-skew-*.tgz -C /app --strip-components=1 \
 && cp package-lock.json /app \
 && cd /app \
 && npm ci --omit=dev --omit=optional --ignore-scripts

FROM node:22-bookworm-slim
# tini reaps the helpers of a git process that had to be stopped.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git tini \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o node -g node /data
COPY --from=build /app /app
RUN ln -s /app/bin/etcd-skew.js /usr/local/bin/etcd-skew
ENV NODE_ENV=production HOST=0.0.0.0 ETCD_SKEW_DATA_DIR=/data
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["tini", "--", "etcd-skew"]
CMD ["serve"]
