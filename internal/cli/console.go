package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"regexp"
)

type logFlags struct {
	Level  *string `name:"log-level" enum:"debug,info,warn,error" placeholder:"LEVEL" help:"One of debug, info, warn and error. The default is info for serve and warn otherwise."`
	Format *string `name:"log-format" enum:"text,json" placeholder:"FORMAT" help:"Either text or json. The default is json for serve and text otherwise."`
}

// logStyle is a command's default for what logFlags leave open.
type logStyle struct{ level, format string }

var (
	forPeople   = logStyle{level: "warn", format: "text"}
	forMachines = logStyle{level: "info", format: "json"}
)

// console is where a command writes: results to out, logs and progress to err.
type console struct {
	out, err io.Writer
	logFlags logFlags
	jsonLog  *slog.Logger // set once err has become a stream of JSON lines
}

func (c *console) logger(style logStyle) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(*cmp.Or(c.logFlags.Level, &style.level))) // The parser has checked it.
	options := &slog.HandlerOptions{Level: level}
	if *cmp.Or(c.logFlags.Format, &style.format) == "text" {
		return slog.New(slog.NewTextHandler(c.err, options))
	}
	c.jsonLog = slog.New(slog.NewJSONHandler(c.err, options))
	return c.jsonLog
}

func (c *console) printJSON(value any) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// fail reports the error that ends a command.
func (c *console) fail(err error) {
	if c.jsonLog != nil {
		c.jsonLog.Error("stopped", "error", redact(err.Error()))
		return
	}
	fmt.Fprintf(c.err, "hiregate: %s\n", redact(err.Error()))
}

var (
	urlPassword     = regexp.MustCompile(`(://[^:/\s]*:).*@`)
	keywordPassword = regexp.MustCompile(`(?i)(password=)('(\\.|[^'])*'|[^\s&"]+)`)
)

// redact removes database passwords from a message that may quote its input, as
// the parser's do. It would rather remove too much than too little.
func redact(message string) string {
	message = urlPassword.ReplaceAllString(message, "${1}xxxxx@")
	return keywordPassword.ReplaceAllString(message, "${1}xxxxx")
}
