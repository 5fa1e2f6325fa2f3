"""Faults for a `Rig` on `ThreeBrokers`."""

import time

from tests.faults.faults import freeze_server


def kill_broker(rig):
    _take_down(rig, 1, lambda broker: broker.kill())


def restart_broker(rig):
    _take_down(rig, 1, lambda broker: broker.stop())


def stop_two_brokers(rig):
    """Too few replicas are left in sync for any write."""
    _take_down(rig, 2, lambda broker: broker.stop())


def freeze_broker(rig):
    freeze_server(rig.rng.choice(rig.stack.brokers), 20)  # past the clients' timeouts


def kill_controller(rig):
    rig.stack.controller.kill()
    rig.stack.start_kafka()


def change_addresses(rig):
    rig.stack.change_addresses()


def swap_addresses(rig):
    """Each broker gets another's, as pods can."""
    rig.stack.change_addresses(swap=True)


def _take_down(rig, count, end):
    for broker in rig.rng.sample(rig.stack.brokers, count):
        end(broker)
    time.sleep(rig.rng.uniform(0, 10))  # it may be back before or after Kafka has replaced it
    rig.stack.start_kafka()
