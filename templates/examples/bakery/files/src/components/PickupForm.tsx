import { type FormEvent, useState } from "react";
import { useNavigate } from "react-router";
import { Button, Field, Input, Select, Textarea, toast } from "@/components/ui";
import { LEAD_MINUTES, pickupDays, timeLabel, useNow } from "@/data/hours";
import { money } from "@/data/menu";
import { type Order, useBasket, useOrders } from "@/data/store";
import { usePersistentState } from "@/lib";

const blank = { day: "", time: "", name: "", phone: "", notes: "" };
type Draft = typeof blank;

function validate(draft: Draft, now: Date) {
  const errors: Partial<Draft> = {};
  if (!pickupDays(now).some((day) => day.slots.includes(draft.time))) errors.time = "Choose an available pickup time.";
  if (!draft.name.trim()) errors.name = "Enter a name for the order.";
  if (!/^\+?\d{7,15}$/.test(draft.phone.replace(/[\s().-]/g, "")))
    errors.phone = "Enter a phone number, like 07700 900123.";
  return errors;
}

export function PickupForm() {
  const navigate = useNavigate();
  const now = useNow();
  const basket = useBasket();
  const [orders, setOrders] = useOrders();
  const [draft, setDraft] = usePersistentState<Draft>("pickup-draft", blank);
  const [submitted, setSubmitted] = useState(false);

  const days = pickupDays(now);
  const day = days.find((d) => d.value === draft.day) ?? days[0];
  const errors: Partial<Draft> = submitted ? validate(draft, now) : {};
  const update = (patch: Partial<Draft>) => setDraft((current) => ({ ...current, ...patch }));

  function submit(event: FormEvent) {
    event.preventDefault();
    setSubmitted(true);
    if (Object.keys(validate(draft, now)).length > 0) return;
    const order: Order = {
      id: `CK-${1001 + orders.length}`,
      name: draft.name.trim(),
      phone: draft.phone.trim(),
      notes: draft.notes.trim(),
      pickup: draft.time,
      lines: basket.lines.map(({ id, name, price, quantity }) => ({ id, name, price, quantity })),
    };
    setOrders((current) => [order, ...current]);
    update({ day: "", time: "", notes: "" });
    basket.clear();
    toast.success("Order placed");
    navigate(`/orders/${order.id}`);
  }

  return (
    <form noValidate onSubmit={submit} className="grid gap-4">
      <Field label="Pickup day">
        <Select
          value={day.value}
          onValueChange={(value) => update({ day: value, time: "" })}
          options={days.map(({ value, label }) => ({ value, label }))}
        />
      </Field>
      <Field label="Pickup time" hint={`We need ${LEAD_MINUTES} minutes to get your order ready.`} error={errors.time}>
        <Select
          value={day.slots.includes(draft.time) ? draft.time : ""}
          onValueChange={(time) => update({ day: day.value, time })}
          placeholder="Choose a time"
          options={day.slots.map((value) => ({ value, label: timeLabel(value) }))}
        />
      </Field>
      <Field label="Your name" error={errors.name}>
        <Input
          autoComplete="name"
          maxLength={60}
          value={draft.name}
          onChange={(e) => update({ name: e.target.value })}
        />
      </Field>
      <Field label="Phone number" error={errors.phone}>
        <Input type="tel" autoComplete="tel" value={draft.phone} onChange={(e) => update({ phone: e.target.value })} />
      </Field>
      <Field label="Notes for the bakers (optional)">
        <Textarea
          rows={2}
          maxLength={300}
          placeholder="Sliced loaf, please"
          value={draft.notes}
          onChange={(e) => update({ notes: e.target.value })}
        />
      </Field>
      <Button type="submit" size="lg">
        Place order · {money(basket.total)}
      </Button>
      <p className="text-center text-xs text-muted-foreground">
        Pay at pickup. Demo orders are saved in this browser and are not sent to the bakery.
      </p>
    </form>
  );
}
