"""One live page. Even steps pick an object, odd steps stay or leave; each step is a barrier."""

import random

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, ExtraModel, Page, models


class C(BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "game", None, 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    acts = models.IntegerField(initial=0)


class Player(BasePlayer):
    step = models.IntegerField(initial=0)


class Act(ExtraModel):
    group = models.Link(Group)
    seat, step, value = models.IntegerField(), models.IntegerField(), models.IntegerField()
    success = models.BooleanField()


class Play(Page):
    @staticmethod
    def js_vars(player):
        return {"step": player.step}

    @staticmethod
    def live_method(player, data):
        group, me, n = player.group, player.id_in_group, player.session.num_participants
        step, value = data["step"], data["value"]
        if not step == player.step == group.acts // n or value not in range(2 if step % 2 else 6):
            return None
        success = None if step % 2 else random.random() < (value + 1) / 7
        Act.create(group=group, seat=me - 1, step=step, value=value, success=success)
        player.step += 1
        group.acts += 1
        if group.acts % n:
            return {me: {"ack": step}}
        now = {a.seat: a for a in Act.filter(group=group, step=step)}
        if step % 2:
            took = {a.seat: a.value for a in Act.filter(group=group, step=step - 1)}
            views = [
                [(took[(i + d) % n], now[(i + d) % n].value) for d in (-2, -1, 1, 2)]
                for i in range(n)
            ]
        else:
            views = [{"success": now[i].success} for i in range(n)]
        return {
            i + 1: {"ack": step, "step": step + 1, "view": view} for i, view in enumerate(views)
        }


page_sequence = [Play]
