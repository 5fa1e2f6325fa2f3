from opinery.base.tuning import tune_process


def main() -> None:
    tune_process()
    from opinery_streams import cli

    cli.main()


if __name__ == "__main__":
    main()
