package httpapi

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/rs/cors"
)

// WithCORS puts next behind the endpoint's CORS rules, for replies that are sent before there is a Handler.
func (c Config) WithCORS(next http.Handler) (http.Handler, error) {
	rules, err := c.corsRules()
	if err != nil {
		return nil, err
	}
	if rules == nil {
		return next, nil
	}
	return rules.Handler(next), nil
}

// corsRules returns nil if no origin is listed, which rs/cors would read as "every origin".
func (c Config) corsRules() (*cors.Cors, error) {
	origins, err := parseOrigins(c.CORSOrigins)
	if err != nil {
		return nil, fmt.Errorf("--cors-origins: %w", err)
	}
	headers := make([]string, len(c.CORSHeaders))
	for i, name := range c.CORSHeaders {
		if headers[i] = strings.TrimSpace(name); !headerName.MatchString(headers[i]) {
			return nil, fmt.Errorf("--cors-headers: %q is not the name of a header, such as X-Request-Id", name)
		}
	}
	if len(origins) == 0 {
		return nil, nil
	}
	return cors.New(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost},
		AllowedHeaders: append([]string{
			"Accept", "Authorization", "Content-Type", "Content-Disposition", c.Tenant.Header, RetryHeader, "Traceparent", "Tracestate",
			"Apollographql-Client-Name", "Apollographql-Client-Version", "Apollo-Require-Preflight", "Baggage", "Sentry-Trace",
		}, headers...),
		ExposedHeaders: []string{"Retry-After", "Content-Disposition", "X-Row-Count"},
		MaxAge:         7200,
	}), nil
}

var headerName = regexp.MustCompile(`^([\w.-]+|\*)$`)

// parseOrigins refuses what no browser would send as Origin, since it would never match and nothing would say why.
func parseOrigins(values []string) ([]string, error) {
	origins := make([]string, len(values))
	for i, value := range values {
		if origins[i] = strings.TrimSpace(value); origins[i] != "*" && !isOrigin(strings.Replace(origins[i], "*", "x", 1)) {
			return nil, fmt.Errorf("%q is not an origin: write a scheme and a host, with no path, no default port "+
				"and at most one *, as in https://app.example.com", value)
		}
	}
	return origins, nil
}

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

func isOrigin(text string) bool {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || strings.Contains(text, "*") || !strings.EqualFold(text, u.Scheme+"://"+u.Host) {
		return false
	}
	return ":"+u.Port() != defaultPorts[u.Scheme]
}
