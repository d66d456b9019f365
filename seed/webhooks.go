package seed

import (
	"time"

	"hiregate/store"
)

// The demo's webhooks are paused, and their address is this machine's, which is never dialled unless the operator allows it.
var webhooks = table{"webhooks", "id, api_key_id, employer_id, url, types, is_active" + stamped, func(w *world, out *sink) {
	for _, e := range w.employers[:2] {
		out.row(once(w.ago(20*day), e.admin()), ID("webhook", e.key), ID("apiKey", e.key+"/sync"), e.id,
			"http://127.0.0.1:8700/payroll", "{Application,Offer}", false)
	}
}}

var webhookEndpoints = table{"webhook_endpoints", "webhook_id, secret", func(w *world, out *sink) {
	for _, e := range w.employers[:2] {
		out.put(ID("webhook", e.key), store.NewWebhookSecret())
	}
}}

var webhookDeliveries = table{
	"webhook_deliveries",
	"id, webhook_id, event, subject_type, subject_id, kind, created_at, status, attempts, next_attempt_at, last_attempt_at, response_status, problem",
	func(w *world, out *sink) {
		for _, e := range w.employers[:2] {
			webhook, tested, failed := ID("webhook", e.key), w.ago(20*day), w.ago(5*day)
			out.put(ID("delivery", e.key+"/first"), webhook, "webhook.test", "Webhook", webhook, "", tested, "SUCCEEDED", 1, nil, tested.Add(time.Second), 204, nil)
			out.put(ID("delivery", e.key+"/second"), webhook, "webhook.test", "Webhook", webhook, "", failed, "FAILED", 20, nil, failed.Add(3*day), 503,
				"The receiver answered 503.")
		}
	},
}
