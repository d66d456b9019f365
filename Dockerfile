# The image runs `hiregate serve` against a PostgreSQL elsewhere: see compose.yaml.
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN make build VERSION="$VERSION"

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /src/bin/hiregate /usr/local/bin/hiregate
ENV HIREGATE_ADDR=:8080
EXPOSE 8080
ENTRYPOINT ["hiregate"]
CMD ["serve"]
