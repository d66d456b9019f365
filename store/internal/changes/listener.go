package changes

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/lib/pq"
)

const (
	// listenerPatience is the time between heartbeats, and the longest wait for one.
	listenerPatience = 10 * time.Second
	// probeGrace is short, because a notice that was sent is already ahead of the heartbeat's reply.
	probeGrace = time.Second

	firstRetry, slowestRetry = 50 * time.Millisecond, 2 * time.Second
)

// Listener keeps a server's one LISTEN connection. pq.Listener is not used, because it resumes
// after a lost connection with no way to refuse new subscribers in between.
type Listener struct {
	Hub *Hub
	URL string
	Log *slog.Logger
	// Recheck is called when a user's session has ended, and with an empty id when that may have been missed.
	Recheck func(userID string)
	// Send commits a notice through the pool.
	Send func(context.Context, *Notice) error
}

// Start feeds the hub until stop is called.
func (l *Listener) Start(ctx context.Context) (stop func(), err error) {
	first, err := l.connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot listen for changes: %w; --listen-url must reach the primary "+
			"directly and not through a pooler, or be \"off\" to serve without subscriptions", err)
	}
	l.Hub.setDown(nil)
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { l.Hub.follow(ctx, l.Log) })
	running.Go(func() {
		for line := first; line != nil; line = l.reconnect(ctx) {
			l.relay(ctx, line)
		}
	})
	return func() { cancel(); running.Wait() }, nil
}

// line is one connection. pq closes notices when it is lost.
type line struct {
	*pq.ListenerConn
	notices chan *pq.Notification
}

// connect returns a line on which a notice sent through the pool was heard. Behind a pooler, or on
// another database, LISTEN succeeds and then stays silent.
func (l *Listener) connect(ctx context.Context) (*line, error) {
	ctx, cancel := context.WithTimeout(ctx, listenerPatience)
	defer cancel()
	ln, err := dialLine(ctx, l.URL)
	if err != nil {
		return nil, err
	}
	probe := &Notice{Kind: probed, ID: rand.Text()}
	failed := make(chan error, 1)
	go func() { failed <- l.sendProbe(ctx, ln, probe) }()
	for err == nil {
		select {
		case received, open := <-ln.notices:
			if !open {
				err = ln.Err()
			} else if n, _ := decode(received.Extra); n.Kind == probed && n.ID == probe.ID {
				return ln, nil
			}
		case err = <-failed:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	ln.hangUp()
	return nil, err
}

// dialLine returns when ctx ends, which pq's own dial does not.
func dialLine(ctx context.Context, url string) (*line, error) {
	ln := &line{notices: make(chan *pq.Notification, 256)}
	dialed := make(chan error)
	go func() {
		var err error
		ln.ListenerConn, err = pq.NewListenerConn(url, ln.notices)
		select {
		case dialed <- err:
		case <-ctx.Done():
			if err == nil {
				ln.hangUp()
			}
		}
	}()
	select {
	case err := <-dialed:
		return ln, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// sendProbe returns why the probe will not be heard, unless ctx ends first.
func (l *Listener) sendProbe(ctx context.Context, ln *line, probe *Notice) error {
	if _, err := ln.Listen(Channel); err != nil {
		return err
	}
	// Not cancelled when the probe is heard, which can be before its COMMIT has returned.
	if err := l.Send(context.WithoutCancel(ctx), probe); err != nil {
		return err
	}
	if _, err := ln.ExecSimpleQuery(""); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(probeGrace):
		return errors.New("a test notification did not arrive")
	}
}

func (ln *line) hangUp() {
	_ = ln.Close() // fails only if it is closed already
	for range ln.notices {
		continue // pq's reader cannot end while it waits to deliver
	}
}

// relay wakes the hub and passes on word of sessions and roles until the line is lost, and then ends every feed.
func (l *Listener) relay(ctx context.Context, ln *line) {
	watching, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(watching, func() { _ = ln.Close() })
	go ln.heartbeat(watching)

	for received := range ln.notices {
		switch n, err := decode(received.Extra); {
		case err != nil:
			l.Log.Warn("ignored a notification that is not Hiregate's", "channel", Channel)
		case n.Kind == SessionEnded:
			l.Recheck(n.Facts[UserKey])
		case n.Kind == RoleGained:
			l.Hub.remember(n)
		case n.Kind == logged:
			l.Hub.wake()
		}
	}
	l.Hub.setDown(errListenerDown)
	if ctx.Err() == nil {
		l.Log.Warn("lost the connection that listens for changes; subscriptions were ended", "error", ln.Err())
	}
}

// heartbeat closes a line whose other end has gone without a word.
func (ln *line) heartbeat(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(listenerPatience):
		}
		giveUp := time.AfterFunc(listenerPatience, func() { _ = ln.Close() })
		_, _ = ln.ExecSimpleQuery("") // a failure closes the line by itself
		giveUp.Stop()
	}
}

// reconnect returns nil once ctx has ended.
func (l *Listener) reconnect(ctx context.Context) *line {
	for wait := firstRetry; ; wait = min(2*wait, slowestRetry) {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(wait):
		}
		if ln, err := l.connect(ctx); err == nil {
			l.Hub.setDown(nil)
			l.Recheck("")
			l.Log.Info("listening for changes again")
			return ln
		}
	}
}
