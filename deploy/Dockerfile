# From the root of a checkout: docker build -f deploy/Dockerfile -t orderd .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/orderd ./cmd/orderd && mkdir /out/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/orderd /usr/local/bin/orderd
# A new volume takes its owner from this folder.
COPY --from=build --chown=65532:65532 /out/data /data
WORKDIR /data
VOLUME /data
# A published port is beyond the container's loopback, so orderd needs keys.
ENV ORDERD_LISTEN=:8080 ORDERD_KEYS_FILE=/data/orderd-keys.yaml
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/orderd"]
CMD ["serve"]
