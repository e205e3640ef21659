from memport.entrypoints.cli.main import main

main()
