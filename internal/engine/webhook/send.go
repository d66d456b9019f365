package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"hiregate/store"
)

const (
	// answerWithin bounds one try, from the name's lookup to the end of the answer.
	answerWithin = 15 * time.Second
	// mostAnswer is how much of an answer is read, so that its connection can be used again. None of it is kept.
	mostAnswer = 16 << 10

	firstPause, longestPause = 5 * time.Second, 6 * time.Hour
	giveUpAfter              = 72 * time.Hour
)

// newClient takes no proxy from the environment, since the guard would then see only the proxy's address.
func newClient(g guard) *http.Client {
	return &http.Client{
		Timeout:       answerWithin,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: (&net.Dialer{Timeout: answerWithin, Control: g.control}).DialContext, TLSHandshakeTimeout: answerWithin,
			MaxIdleConns: 100, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: mostAnswer, DisableCompression: true,
		},
	}
}

// payload has the shape that Standard Webhooks recommends.
type payload struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      subject   `json:"data"`
}

type subject struct {
	Type string           `json:"type"`
	ID   string           `json:"id"`
	Kind store.ChangeKind `json:"kind,omitempty"`
}

func newRequest(ctx context.Context, d *store.Dispatch) (*http.Request, error) {
	body, err := json.Marshal(payload{d.Event, d.CreatedAt.UTC(), subject{d.SubjectType, d.SubjectID, d.Kind}})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	now, signatures := time.Now(), make([]string, len(d.Secrets))
	for i, secret := range d.Secrets {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err == nil {
			signatures[i], err = signer.Sign(d.ID, now, body)
		}
		if err != nil {
			return nil, err
		}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Hiregate-Webhooks")
	request.Header.Set(standardwebhooks.HeaderWebhookID, d.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return request, nil
}

// try sends a delivery once.
func try(ctx context.Context, client *http.Client, d *store.Dispatch) store.DispatchOutcome {
	if len(d.Secrets) == 0 {
		return store.DispatchOutcome{Problem: "Its key has stopped working, so it was not sent."}
	}
	o := store.DispatchOutcome{RetryIn: pauseAfter(d.Failures, d.FailingFor)}
	request, err := newRequest(ctx, d)
	var response *http.Response
	if err == nil {
		response, err = client.Do(request)
	}
	if err != nil {
		o.Problem = describe(err)
		return o
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, mostAnswer)
	switch o.ResponseStatus = response.StatusCode; {
	case o.ResponseStatus/100 == 2:
	case o.ResponseStatus/100 == 3:
		o.Problem = "The receiver answered with a redirect, which is not followed. Give the webhook the final address."
	case o.ResponseStatus == http.StatusGone:
		o.Problem, o.Pause = "The receiver answered 410 Gone, so the webhook was paused.", true
	default:
		o.Problem = fmt.Sprintf("The receiver answered %d.", o.ResponseStatus)
	}
	if seconds, err := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32); err == nil && o.RetryIn > 0 {
		o.RetryIn = max(o.RetryIn, min(time.Duration(seconds)*time.Second, longestPause))
	}
	return o
}

// pauseAfter is the wait after a try that has failed: 5 s, 15 s, 45 s and so on, and 0 once three days have passed.
// Up to a tenth is added, so that a receiver which comes back does not get everything at once.
func pauseAfter(earlierFailures int, failingFor time.Duration) time.Duration {
	if failingFor >= giveUpAfter {
		return 0
	}
	pause := firstPause
	for range earlierFailures {
		pause = min(3*pause, longestPause)
	}
	return min(pause+rand.N(pause/10), giveUpAfter-failingFor) //nolint:gosec // Nothing rests on guessing it.
}

// describe never quotes the error, which may name the server's resolver or an address within its network.
func describe(err error) string {
	_, unresolved := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	failure, _ := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errNotPublic):
		return "The address is not public, so it was not dialled."
	case unresolved:
		return "The host's name was not found."
	case untrusted:
		return "The receiver's certificate is not trusted."
	case failure != nil && failure.Timeout():
		return fmt.Sprintf("The receiver did not answer within %.0f seconds.", answerWithin.Seconds())
	}
	return "The connection failed before there was an answer."
}
