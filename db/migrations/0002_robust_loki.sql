CREATE TABLE "tool_results" (
	"owner_id" text NOT NULL,
	"run_id" text NOT NULL,
	"call" text NOT NULL,
	"ok" boolean NOT NULL,
	"text" text NOT NULL,
	"seen" json NOT NULL,
	CONSTRAINT "tool_results_run_id_call_pk" PRIMARY KEY("run_id","call")
);
--> statement-breakpoint
ALTER TABLE "tool_results" ADD CONSTRAINT "tool_results_owner_id_users_id_fk" FOREIGN KEY ("owner_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tool_results" ADD CONSTRAINT "tool_results_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE cascade ON UPDATE no action;