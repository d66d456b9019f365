package pgtest

import (
	"bufio"
	"encoding/binary"
	"io"
	"net"
	"net/url"
	"sync"
	"testing"
)

// Wiretap is a proxy to PostgreSQL that keeps each message after which the sender waits: a simple query's text, or "sync".
type Wiretap struct {
	mu    sync.Mutex
	trips []string
}

// Take returns the messages since it was last called.
func (w *Wiretap) Take() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	trips := w.trips
	w.trips = nil
	return trips
}

// Attach returns a URL that leads through the tap to the database at address.
func (w *Wiretap) Attach(t testing.TB, address string) string {
	t.Helper()
	u, _ := url.Parse(address)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func(target string) {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := new(net.Dialer).DialContext(t.Context(), "tcp", target); err == nil {
				go func() { _, _ = io.Copy(near, far) }()
				go w.carry(bufio.NewReader(near), far)
			}
		}
	}(u.Host)
	u.Host = listener.Addr().String()
	return u.String()
}

func (w *Wiretap) carry(from io.Reader, to net.Conn) {
	defer to.Close()
	// Only the start-up message has no letter before its length.
	for head := make([]byte, 4); ; head = make([]byte, 5) {
		if _, err := io.ReadFull(from, head); err != nil {
			return
		}
		body := make([]byte, binary.BigEndian.Uint32(head[len(head)-4:])-4)
		if _, err := io.ReadFull(from, body); err != nil {
			return
		}
		// An idle connection's ROLLBACK comes when no request waits for it.
		if text, waits := map[byte]string{'Q': string(body), 'S': "sync"}[head[0]]; waits && text != "ROLLBACK\x00" {
			w.mu.Lock()
			w.trips = append(w.trips, text)
			w.mu.Unlock()
		}
		_, _ = to.Write(append(head, body...))
	}
}
