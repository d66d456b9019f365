package app

import (
	"cmp"
	"io/fs"
	"net/http"
	"slices"

	"github.com/alecthomas/kong"

	"hiregate/gateway"
	"hiregate/internal/engine/httpapi"
	"hiregate/seed"
	"hiregate/web"
)

// Settings are the product's own flags of serve and demo.
type Settings struct {
	DemoApp      bool         `default:"true" negatable:"" help:"Serve the demo app at /, and list its persisted queries."`
	OIDCClientID string       `name:"oidc-client-id" placeholder:"ID" help:"The app's client at the sign-on provider, if it is not --oidc-audience. The app then sends access tokens."`
	OIDCScope    string       `name:"oidc-scope" default:"openid email profile" help:"What the app asks the sign-on provider for."`
	InquiryRate  gateway.Rate `name:"inquiry-rate" group:"Rates (COUNT/s, COUNT/m, COUNT/h or off)" default:"30/h" help:"createInquiry for one address."`

	AuditRetention        Retention `name:"audit-retention" default:"0" help:"How long the audit trail is kept: at least 720h, or 0 for ever."`
	NotificationRetention Retention `name:"notification-retention" default:"0" help:"How long notifications are kept, likewise."`

	// Site is the built app and playground, if there are any.
	Site fs.FS `kong:"-"`
}

// DefaultSettings returns the defaults that the flags have.
func DefaultSettings() *Settings {
	s := new(Settings)
	if err := kong.ApplyDefaults(s); err != nil {
		panic(err) // A tag above is malformed.
	}
	return s
}

// Apply adds the pages, the persisted queries that they need, the rate of inquiries and the retentions. A demo offers its personas.
func (s *Settings) Apply(c *Config, demo bool) {
	pages := web.Options{Site: s.Site, App: s.DemoApp, Settings: web.Settings{NoPasswords: !c.Auth.PasswordSignIn, NoSignUp: !c.Auth.SignUp}}
	pages.Settings.Mail, pages.Settings.Mailbox, pages.Settings.NeedsVerified = c.Mail.On(), c.Mail.Mailbox != nil, c.Auth.RequireVerified
	if c.Auth.OIDCIssuer != "" {
		pages.Settings.SignOn = &web.SignOn{
			Issuer: c.Auth.OIDCIssuer, ClientID: cmp.Or(s.OIDCClientID, c.Auth.OIDCAudience), Audience: c.Auth.OIDCAudience, Scope: s.OIDCScope,
		}
	}
	inquiries := s.InquiryRate
	if demo {
		for _, p := range seed.Personas {
			pages.Personas = append(pages.Personas, web.Persona{Email: p.Email, Password: seed.Password, Label: p.Label, Description: p.Description})
		}
		if inquiries == DefaultSettings().InquiryRate {
			inquiries = httpapi.DemoRate
		}
	}
	// A demo without the built app may have Vite's development server in front of it.
	if c.Bundles = nil; pages.ServesApp() || demo && s.DemoApp {
		c.Bundles = [][]byte{web.Manifest}
	}
	c.Routes = func(mux *http.ServeMux) { web.Route(mux, pages) }
	c.Product.Tasks = slices.Concat(c.Product.Tasks,
		s.AuditRetention.task("old audit events", "drop_old_audit_events"), s.NotificationRetention.task("old notifications", "drop_old_notifications"))
	c.HTTP.Fields = map[string]gateway.FieldRate{"createInquiry": {Name: "inquiry-rate", Rate: inquiries}}
}

// AppAddress says where the demo app is, or how to get it.
func (s *Settings) AppAddress(origin string) string {
	switch {
	case !s.DemoApp:
		return "off"
	case !(web.Options{Site: s.Site, App: true}).ServesApp():
		return "not in this binary: install Node.js 20.19 or later, and run `make demo`"
	}
	return origin + "/"
}
