package protocol

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hiregate/fault"
	"hiregate/internal/recruiting/app"
	"hiregate/internal/testkit/apitest"
	"hiregate/store"
)

// silencer is a TCP proxy to PostgreSQL. After failOver, the connections that it had carry nothing and stay open.
type silencer struct{ failovers atomic.Int32 }

func (p *silencer) failOver() { p.failovers.Add(1) }

// before returns the URL of the database through the proxy.
func (p *silencer) before(t *testing.T, database string) string {
	u, _ := url.Parse(database)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func(target string) {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := new(net.Dialer).DialContext(context.Background(), "tcp", target)
			if err != nil {
				_ = near.Close()
				continue
			}
			go p.carry(near, far, p.failovers.Load())
			go p.carry(far, near, p.failovers.Load())
		}
	}(u.Host)
	u.Host = listener.Addr().String()
	return u.String()
}

func (p *silencer) carry(from, to net.Conn, born int32) {
	defer to.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if p.failovers.Load() == born {
			_, _ = to.Write(buffer[:n])
		}
	}
}

func TestSilentConnectionsTimeOutAndAreReplaced(t *testing.T) {
	t.Parallel()
	for _, statements := range []int{256, 0} {
		t.Run(fmt.Sprint("statement-cache ", statements), func(t *testing.T) {
			t.Parallel()
			const poolSize = 4
			var proxy silencer
			// Only the request that meets the silence is hurried, so a busy machine fails none of the others.
			var hurried atomic.Bool
			s := apitest.Demo(t, func(c *app.Config) {
				c.Store.ListenURL, c.Store.URL = c.Store.URL, proxy.before(t, c.Store.URL)
				c.Store.PoolSize, c.Store.StatementCache = poolSize, statements
				c.Middleware = append(c.Middleware, func(ctx context.Context, _ store.Call, next func(context.Context) error) error {
					if hurried.Load() {
						var cancel context.CancelFunc
						ctx, cancel = context.WithTimeout(ctx, 200*time.Millisecond)
						defer cancel()
					}
					return next(ctx)
				})
			})
			fillPool := func() {
				var all sync.WaitGroup
				for range poolSize {
					tx := s.DB.Write()
					defer tx.Rollback(t.Context())
					all.Go(func() {
						if _, err := tx.LoadViewer(t.Context(), store.Identity{UserID: s.Value(`SELECT id FROM users LIMIT 1`)}); err != nil {
							t.Error(err)
						}
					})
				}
				all.Wait()
			}
			fillPool()
			proxy.failOver()
			hurried.Store(true)
			s.Guest().Refused(fault.Timeout, jobCount)
			hurried.Store(false)

			s.Guest().Do(jobCount)
			fillPool()
			if err := s.Ping(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
}
