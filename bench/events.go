package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

const (
	subscribers  = 1000
	subscription = `subscription { applicationChanged { kind id node { id stage job { id title } candidate { id fullName } } } }`
)

// delivery is an event's arrival at a subscriber of one tenant.
type delivery struct {
	tenant int
	at     time.Time
	err    error
}

// events times how long after a write is sent to one server its event reaches subscribers on another.
// The write's own time is shown beside it.
func (r *rig) events(ctx context.Context) error {
	// An employer's subscribers are all one user.
	most := strconv.Itoa(subscribers)
	listening, err := r.startHiregate(ctx, "listening", r.data, "", "--max-sockets", most, "--max-subscriptions", most)
	if err != nil {
		return err
	}
	visits, err := moves(ctx, r.data)
	if err != nil {
		return err
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	each := (subscribers + len(r.data.tenants) - 1) / len(r.data.tenants)
	deliveries := make(chan delivery, subscribers)
	for i := range each * len(r.data.tenants) {
		tenant := i % len(r.data.tenants)
		if err := subscribe(ctx, listening.addresses[0], r.data.tenants[tenant].token, tenant, deliveries); err != nil {
			return err
		}
	}
	writer, err := dial(ctx, r.hiregate.addresses[0])
	if err != nil {
		return err
	}
	defer writer.Close()

	var written, heard rounds
	for round := range 1 + r.Rounds {
		var writes, delays []time.Duration
		listening.resetPeak()
		start := time.Now()
		for i := 0; time.Since(start) < r.round(); i++ {
			for _, req := range visits[i*11%len(visits)] { // A tenant has ten visits in a row.
				sent := time.Now()
				if _, err := writer.do(req); err != nil {
					return err
				}
				writes = append(writes, time.Since(sent))
				if delays, err = collect(deliveries, each, sent, delays); err != nil {
					return err
				}
			}
		}
		if seconds := time.Since(start).Seconds(); round > 0 { // The first warms up.
			written = append(written, summarize(float64(len(writes))/seconds, writes))
			heard = append(heard, summarize(float64(len(delays))/seconds, delays))
			heard[len(heard)-1].memory = listening.peak()
		}
	}
	r.printRow("events", "writing", 1, written, cost{})
	r.printRow("events", listening.name, each*len(r.data.tenants), heard, cost{})
	return nil
}

// collect waits for n deliveries, which must all be to one tenant's subscribers.
func collect(deliveries <-chan delivery, n int, sent time.Time, delays []time.Duration) ([]time.Duration, error) {
	giveUp, tenant := time.After(time.Minute), -1
	for range n {
		select {
		case d := <-deliveries:
			if d.err != nil {
				return nil, d.err
			}
			if tenant >= 0 && d.tenant != tenant {
				return nil, errors.New("one write reached the subscribers of two employers")
			}
			tenant, delays = d.tenant, append(delays, d.at.Sub(sent))
		case <-giveUp:
			return nil, errors.New("an event did not arrive")
		}
	}
	return delays, nil
}

// subscribe returns once the subscription is live, and reports its events until ctx ends.
func subscribe(ctx context.Context, address, token string, tenant int, deliveries chan<- delivery) error {
	//nolint:bodyclose // Dial closes it.
	conn, _, err := websocket.Dial(ctx, "ws://"+address+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}})
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = conn.CloseNow() })
	type message struct {
		Type    string    `json:"type"`
		ID      string    `json:"id,omitempty"`
		Payload variables `json:"payload,omitempty"`
	}
	expect := func(kind string) error {
		_, data, err := conn.Read(ctx)
		if err == nil && (!bytes.Contains(data, []byte(`"type":"`+kind+`"`)) || bytes.Contains(data, []byte(`"errors":`))) {
			err = fmt.Errorf("expected %s, got %.600s", kind, data)
		}
		return err
	}
	err = errors.Join(
		wsjson.Write(ctx, conn, message{Type: "connection_init", Payload: variables{"Authorization": "Bearer " + token}}),
		expect("connection_ack"),
		wsjson.Write(ctx, conn, message{Type: "subscribe", ID: "1", Payload: variables{"query": subscription}}),
		wsjson.Write(ctx, conn, message{Type: "ping"}),
		expect("pong"),
	)
	if err != nil {
		return err
	}
	go func() {
		for err := error(nil); err == nil; {
			err = expect("next")
			select {
			case deliveries <- delivery{tenant, time.Now(), err}:
			case <-ctx.Done():
			}
		}
	}()
	return nil
}
