package export

import (
	"maps"
	"net/http"
	"time"
)

const heldBack = 64 << 10

// download is the body of an export. Its first bytes are held back, so that an early failure still gets its status.
type download struct {
	w      http.ResponseWriter
	header http.Header
	stall  time.Duration
	// broken is written after a failure, in a format that does not show by itself that it is cut short.
	broken  string
	pending []byte
	begun   bool
}

func (d *download) Write(p []byte) (int, error) {
	if d.pending = append(d.pending, p...); len(d.pending) < heldBack {
		return len(p), nil
	}
	return len(p), d.send()
}

func (d *download) send() error {
	if !d.begun {
		d.begun = true
		maps.Copy(d.w.Header(), d.header)
	}
	// A writer that cannot set deadlines keeps the server's own.
	_ = http.NewResponseController(d.w).SetWriteDeadline(time.Now().Add(d.stall))
	_, err := d.w.Write(d.pending)
	d.pending = d.pending[:0]
	return err
}

// breakOff ends the connection without the end of the body, which a client reports as a failed transfer.
func (d *download) breakOff() {
	d.pending = append(d.pending[:0], d.broken...)
	if d.send() == nil {
		_ = http.NewResponseController(d.w).Flush()
	}
	panic(http.ErrAbortHandler)
}
