package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// server is a GraphQL server of one or more processes, each with its own port.
type server struct {
	name string
	// role is who it connects to PostgreSQL as.
	role      string
	addresses []string
	pids      []int
	// during wraps every use of the server, if it needs the database set up its own way.
	during func(context.Context, func() error) error
}

func (s *server) use(ctx context.Context, f func() error) error {
	if s.during == nil {
		return f()
	}
	return s.during(ctx, f)
}

// launch adds a process to the server, and returns once it is ready.
func (r *rig) launch(ctx context.Context, s *server, command func(port string) *exec.Cmd) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	address := listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	log, err := os.CreateTemp(r.scratch, "*.log")
	if err := errors.Join(err, listener.Close()); err != nil {
		return err
	}
	defer log.Close()

	cmd := command(port)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 30 * time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // It is stopped by a signal.
		close(exited)
	}()
	r.onClose(func() error {
		_ = cmd.Cancel() // It may have ended already.
		<-exited
		return nil
	})
	s.addresses, s.pids = append(s.addresses, address), append(s.pids, cmd.Process.Pid)

	for deadline := time.After(2 * time.Minute); !isReady(ctx, address); {
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-exited:
		case <-deadline:
		}
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%s did not get ready:\n%s", s.name, output)
	}
	return nil
}

func isReady(ctx context.Context, address string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/readyz", nil)
	if err != nil {
		return false
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// resetPeak starts the high-water mark of memory afresh, on Linux.
func (s *server) resetPeak() {
	for _, pid := range s.pids {
		_ = os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", pid), []byte("5"), 0)
	}
}

// peak returns the most resident memory in MB since resetPeak, summed over the
// processes. It is 0 where there is no /proc.
func (s *server) peak() float64 {
	total := 0.0
	for _, pid := range s.pids {
		kB, _ := strconv.ParseFloat(strings.TrimSuffix(procField(fmt.Sprintf("%d/status", pid), "VmHWM"), " kB"), 64)
		total += kB * 1024 / 1e6
	}
	return total
}

// peakOfFinished returns the most resident memory, in MB, that a process had.
func peakOfFinished(process *os.ProcessState) float64 {
	usage, ok := process.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	if runtime.GOOS == "darwin" { // It counts bytes.
		return float64(usage.Maxrss) / 1e6
	}
	return float64(usage.Maxrss) * 1024 / 1e6
}
