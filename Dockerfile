# The image runs `hiregate serve` against a PostgreSQL elsewhere: see compose.yaml.
FROM node:22-bookworm-slim AS web
WORKDIR /src/web
COPY web/package.json web/package-lock.json web/.npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY graph/*.graphqls ../graph/
COPY web .
RUN npm run build

FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
COPY --from=web /src/web/dist/site web/dist/site
ARG VERSION=devel
RUN make build VERSION="$VERSION"

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /src/bin/hiregate /usr/local/bin/hiregate
ENV HIREGATE_ADDR=:8080
EXPOSE 8080
ENTRYPOINT ["hiregate"]
CMD ["serve"]
