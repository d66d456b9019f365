package conn

import (
	"context"
	"database/sql/driver"
	"errors"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lib/pq"
)

const (
	// silenceGrace is how long a connection may take to answer once its context has ended.
	silenceGrace = 250 * time.Millisecond
	// AnswerWithin bounds an exchange in which PostgreSQL has no work to do.
	AnswerWithin = time.Second
)

// watchedConnector makes connections that stop waiting soon after their context ends. lib/pq only asks the server to
// cancel and then goes on reading, which never ends if the server has gone without a word, as it does in a failover.
//
// Connections that go silent do so together. When one has, each that was open then is pinged before its next use,
// and if such a ping fails the rest are closed untried. One timeout alone proves too little to empty a pool for.
type watchedConnector struct {
	*pq.Connector
	// timeouts counts the reads that got no answer. A connection that last answered at a count below condemned is closed.
	timeouts, condemned atomic.Int64
}

func watchSilence(base *pq.Connector) *watchedConnector {
	base.Dialer(socketDialer{})
	return &watchedConnector{Connector: base}
}

func (c *watchedConnector) Connect(ctx context.Context) (driver.Conn, error) {
	watched := &watchedConn{connector: c, dialing: ctx, answered: c.timeouts.Load()}
	base, err := c.Connector.Connect(context.WithValue(ctx, dialingKey{}, watched))
	if err != nil {
		return nil, err
	}
	watched.pqConn, watched.dialing = base.(pqConn), nil
	return watched, nil
}

// dialingKey carries the connection that a socket is dialled for.
type dialingKey struct{}

// socketDialer hands each connection its socket, which lib/pq keeps to itself. lib/pq calls only DialContext.
type socketDialer struct{ pq.Dialer }

func (socketDialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	owner, ok := ctx.Value(dialingKey{}).(*watchedConn)
	if !ok {
		return dialForCancel(ctx, network, address)
	}
	raw, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	owner.socket = &socket{Conn: raw, timeouts: &owner.connector.timeouts}
	owner.socket.watch(owner.dialing)
	return owner.socket, nil
}

// dialForCancel bounds a cancel request, since the statement that it cancels does not return before it has ended.
func dialForCancel(ctx context.Context, network, address string) (net.Conn, error) {
	raw, err := (&net.Dialer{Timeout: AnswerWithin}).DialContext(ctx, network, address)
	if err == nil {
		time.AfterFunc(AnswerWithin, func() { _ = raw.Close() })
	}
	return raw, err
}

// socket gets a deadline when the context that it watches ends.
type socket struct {
	net.Conn
	timeouts *atomic.Int64

	mu      sync.Mutex
	done    <-chan struct{}
	stop    func() bool
	expired bool
}

// watch holds until the next call, so it covers the reading of a statement's rows too.
func (s *socket) watch(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	done := ctx.Done()
	if done == s.done && !s.expired {
		return
	}
	if s.stop != nil {
		s.stop()
	}
	if s.expired {
		_ = s.SetDeadline(time.Time{}) // A closed socket fails its next use.
	}
	s.done, s.expired = done, false
	s.stop = context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.done == done {
			s.expired = true
			_ = s.SetDeadline(time.Now().Add(silenceGrace))
		}
	})
}

func (s *socket) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		s.timeouts.Add(1)
	}
	return n, err
}

// watchedConn has its socket watch the context of each use.
type watchedConn struct {
	pqConn
	connector *watchedConnector
	socket    *socket
	// dialing is the context of Connect. The one that lib/pq dials with ends before the handshake.
	dialing context.Context
	// answered is the connector's count of timeouts when this connection was last known to answer.
	answered int64
}

// ResetSession is called before the pool hands a connection out again. After ErrBadConn it takes another.
func (c *watchedConn) ResetSession(ctx context.Context) error {
	timeouts := c.connector.timeouts.Load()
	switch {
	case c.answered < c.connector.condemned.Load():
		return driver.ErrBadConn
	case c.answered < timeouts:
		brief, cancel := context.WithTimeout(ctx, AnswerWithin)
		defer cancel()
		if c.Ping(brief) != nil {
			if ctx.Err() == nil && brief.Err() != nil {
				c.connector.condemned.Store(timeouts)
			}
			return driver.ErrBadConn
		}
		c.answered = timeouts
	}
	return c.pqConn.ResetSession(ctx)
}

// Close says goodbye under a deadline of its own, since that of the last use may be long past.
func (c *watchedConn) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), AnswerWithin)
	defer cancel()
	c.socket.watch(ctx)
	return c.pqConn.Close()
}

func (c *watchedConn) Ping(ctx context.Context) error {
	c.socket.watch(ctx)
	return c.pqConn.Ping(ctx)
}

func (c *watchedConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	ctx = watched(ctx)
	c.socket.watch(ctx)
	return c.pqConn.QueryContext(ctx, query, args)
}

func (c *watchedConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	c.socket.watch(ctx)
	return c.pqConn.ExecContext(ctx, query, args)
}

func (c *watchedConn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	c.socket.watch(ctx)
	return c.pqConn.PrepareContext(ctx, query)
}

func (c *watchedConn) BeginTx(ctx context.Context, opts driver.TxOptions) (driver.Tx, error) {
	c.socket.watch(ctx)
	return c.pqConn.BeginTx(ctx, opts)
}
