// Hiresync keeps another system's list of hires equal to one employer's in Hiregate. docs/syncing-hires.md explains it.
//
// It reads HIREGATE_URL, HIREGATE_KEY, WEBHOOK_SECRET, PAYROLL_URL and LISTEN_ADDR, and keeps its state in hiresync.json.
package main

import (
	"context"
	"io"
	"log"
	"net/http"
	"os"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

func main() {
	verifier, err := standardwebhooks.NewWebhook(os.Getenv("WEBHOOK_SECRET"))
	if err != nil {
		log.Fatal(err)
	}
	s := &syncer{hiregate: os.Getenv("HIREGATE_URL"), key: os.Getenv("HIREGATE_KEY"), payroll: os.Getenv("PAYROLL_URL"), file: "hiresync.json"}
	rung := make(chan struct{}, 1)
	go s.run(context.Background(), rung)
	server := &http.Server{Addr: os.Getenv("LISTEN_ADDR"), Handler: doorbell(verifier, rung), ReadTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

// doorbell takes any delivery that is signed as a sign that the feed has more.
func doorbell(verifier *standardwebhooks.Webhook, rung chan<- struct{}) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 4096))
		if err != nil || verifier.Verify(body, r.Header) != nil {
			http.Error(w, "the signature is wrong", http.StatusUnauthorized)
			return
		}
		select {
		case rung <- struct{}{}:
		default: // A sync is due already.
		}
	}
}

// run syncs at once, whenever the bell rings, and each minute in case one has failed.
func (s *syncer) run(ctx context.Context, rung <-chan struct{}) {
	for ctx.Err() == nil {
		if err := s.sync(ctx); err != nil {
			log.Print(err)
		}
		select {
		case <-rung:
		case <-time.After(time.Minute):
		case <-ctx.Done():
		}
	}
}
